version: "3.1"

nlu:
  - intent: opt_out
    examples: |
      - i never signed up for anything
      - i didnt sign up for this
      - never applied, who is this
      - i did not apply to drive
      - i never registered with you
      - somebody used my number, i never signed up
      - you have the wrong person
      - i dont know what this is, i never asked for it
      - this isnt me, i didnt apply
      - i never gave you my number
  - intent: complain
    examples: |
      - i stopped getting the messages
      - your texts stopped coming
      - i havent been getting your texts
      - i quit receiving your messages for some reason
      - i stopped receiving texts from you
      - your messages dont come through anymore
      - im not getting any of your texts
      - the texts stopped last week
