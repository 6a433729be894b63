version: "3.1"

# For `rasa test`, which gives NLU no conversation. tests/components covers what depends on one.
stories:
  - story: every kind of message reaches the onboarding action
    steps:
      - user: hello
        intent: greet
      - action: action_onboard
      - user: how much does the inspection cost
        intent: faq_inspection_cost
      - action: action_onboard
      - user: what do i still have left to do
        intent: ask_status
      - action: action_onboard
      - user: i want to talk to a real person
        intent: ask_person
      - action: action_onboard
