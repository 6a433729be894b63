recipe: default.v1
assistant_id: firsttrip
language: en

pipeline:
  - name: firsttrip.components.MessageReader
  - name: firsttrip.components.QuestionDetector
  - name: firsttrip.components.AnswerInterpreter
    # model: path/to/adapted/model
    threshold: 0.95

policies:
  - name: AugmentedMemoizationPolicy  # follows your own stories, wherever in a conversation they start
  - name: RulePolicy
    # Whatever no rule or story takes is a turn of onboarding.
    core_fallback_threshold: 0.999
    core_fallback_action_name: action_onboard
    check_for_contradictions: false
