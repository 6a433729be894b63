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
          - intent: faq_min_age
          - intent: faq_car_rules
          - intent: faq_other_car
          - intent: faq_rental
          - intent: faq_pay
          - intent: faq_payday
          - intent: faq_tips
          - intent: faq_bonus
          - intent: faq_signup_cost
          - intent: faq_hours
          - intent: faq_other_apps
          - intent: faq_taxes
          - intent: faq_expenses
          - intent: faq_background_time
          - intent: faq_background_scope
          - intent: faq_record
          - intent: faq_privacy
          - intent: faq_approval_time
          - intent: faq_upload
          - intent: faq_rejection
          - intent: faq_out_of_state
          - intent: faq_temporary_license
          - intent: faq_insurance_rules
          - intent: faq_trip_insurance
          - intent: faq_registration
          - intent: faq_inspection_where
          - intent: faq_inspection_cost
          - intent: faq_inspection_checks
          - intent: faq_inspection_failed
          - intent: faq_photo
          - intent: faq_test
          - intent: faq_test_retake
          - intent: faq_first_trip
          - intent: faq_phone
          - intent: faq_cities
          - intent: faq_deadline
          - intent: faq_bot
      - action: action_onboard

stories:
  - story: a yes or a no answers onboarding, unless a longer story has just asked for one
    steps:
      - or:
          - intent: affirm
          - intent: deny
      - action: action_onboard
