# Larkspur Couriers is made up. See docs/configuring.md.

social:
  politeness: 0.75
  positivity: 0.25

sms:
  countries: [US]

timezone: America/New_York  # one market, so there are no cities

facts:
  company: Larkspur Couriers
  upload_url: https://example.com/documents
  app_url: https://example.com/app
  course_url: https://example.com/course
  support_url: https://example.com/support

faq: data/faq.csv

steps:
  - id: age
    kind: requirement
    name: minimum age
  - id: vehicle
    kind: choice
    name: vehicle
    options:
      car: [sedan, suv, van]
      scooter: [moped, motorcycle]
      bike: [bicycle, e-bike]
    needs: [age]
  - id: license
    kind: document
    name: driver's license
    when: {vehicle: [car, scooter]}
  - id: insurance
    kind: document
    name: proof of insurance
    when: {vehicle: [car, scooter]}
  - id: insured_until
    kind: value
    type: date
    name: insurance expiry date
    expiry: true
    when: {vehicle: [car, scooter]}
  - id: photo_id
    kind: document
    name: photo ID
    when: {vehicle: [bike]}
  - id: hours
    kind: value
    type: number
    name: weekly hours
    min: 4
    max: 60
    needs: [age]
  - id: email
    kind: value
    type: email
    name: email address
    needs: [age]
  - id: referrer
    kind: value
    type: text
    name: referrer's name
    optional: true
    needs: [age]
  - id: safety_course
    kind: task
    name: safety course
    needs: [age]
  - id: approval
    kind: approval
    name: approval
  - id: first_trip
    kind: task
    name: first delivery
    needs: [approval]
