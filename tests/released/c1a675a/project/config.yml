recipe: default.v1
assistant_id: firsttrip
language: en

pipeline:
  - name: firsttrip.components.ClauseClassifier
  - name: firsttrip.components.QuestionDetector
  - name: firsttrip.components.AnswerInterpreter
    # model: path/to/adapted/model
    threshold: 0.95

policies:
  - name: RulePolicy
    # An intent that no rule names, such as a new common question, is a turn like any other.
    core_fallback_action_name: action_onboard
    check_for_contradictions: false
