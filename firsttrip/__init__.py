"""An onboarding assistant for ride-share drivers."""
