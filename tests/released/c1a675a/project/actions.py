"""So that `rasa run actions` finds the action."""

from firsttrip.actions.onboard import ActionOnboard
