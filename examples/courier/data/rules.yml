version: "3.1"

rules:
  - rule: every message is a turn of onboarding, whose state is in the store
    steps:
      - or:
          - intent: greet
          - intent: goodbye
          - intent: thank
          - intent: acknowledge
          - intent: answer
          - intent: correct_answer
          - intent: ask_status
          - intent: ask_person
          - intent: ask_help
          - intent: ask_web_link
          - intent: complain
          - intent: opt_out
          - intent: other_language
          - intent: out_of_scope
      - action: action_onboard

stories:
  - story: a yes or a no answers onboarding, unless a longer story has just asked for one
    steps:
      - or:
          - intent: affirm
          - intent: deny
      - action: action_onboard
