action_endpoint:
  url: http://127.0.0.1:5055/webhook
  enable_selective_domain: true  # the action needs no copy of the domain with each turn

nlg:
  type: firsttrip.components.SocialNlg
  url: http://127.0.0.1:5056/nlg

# The store owns each conversation, so Rasa keeps only its last few turns.
tracker_store:
  type: firsttrip.components.RecentTrackers
