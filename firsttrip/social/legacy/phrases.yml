# All the wording that the generator may add, and where each phrase fits. The model chooses among these.
# place: opening, closing, or the act of the sentence that `_` stands for.
# when: conditions that must all hold; `a|b` holds when either does. firsttrip/social/situation.py defines them.
- place: opening
  when: [asked]
  phrases: [Thanks for asking., Thank you for asking., Thank you for your question., Thanks for your question.,
    I appreciate your asking., I appreciate the question.,
    I appreciate your question., Thank you for reaching out.]
- place: opening
  when: [asked, cheerful]
  phrases: [Good question!, Great question!, Glad you asked!, So glad you asked!, Excellent question!,
    Awesome question!, Fantastic question!, Smart question!, I'm glad you asked!,
    I'm so glad you asked!, Really glad you asked!, Thanks for the great question!, Thanks so much for asking!,
    "Great question, happy to help!", "Great question, glad you asked!", "Great question, thank you!",
    "I'm glad you asked, thank you!", "Thank you for asking, I'm happy to help!", Thank you for the excellent question!]
- place: opening
  when: [answered|progressed]
  phrases: [Thanks., Thank you., Thanks for letting me know., Thank you for letting me know., Thanks for telling me.,
    Thank you for telling me., I appreciate your letting me know., I appreciate your telling me.,
    Thank you for your reply., Thank you for the information.]
- place: opening
  when: [progressed]
  phrases: [Thanks for the update., Thank you for the update., I appreciate the update., I appreciate your effort.,
    Thank you for taking the time., Thank you for keeping me posted.]
- place: opening
  when: [progressed, cheerful]
  phrases: [Great!, Nice!, Perfect!, Awesome!, Excellent!, Fantastic!, Nice work!, Well done!, Good job!, Great job!,
    Awesome job!, Glad to hear it!, "Awesome, nice work!", "Awesome, way to go!", "Excellent, nice work!",
    "Wonderful, thank you!", "Excellent, thank you!", "Perfect, thank you!", "Great work, thank you!",
    "That's great, thank you!", "Well done, and thank you!"]
- place: opening
  when: [good_news, cheerful, not_answered]
  phrases: [Good news!, Great news!, Awesome news!, Fantastic news!, Excellent news!, Wonderful news!,
    "Awesome, great news!"]
- place: opening
  when: [cheerful, asked]
  phrases: [Happy to help!, Glad to help!, I'm happy to help!, I'm delighted to help!, Always glad to help!,
    So glad to help!, It's a pleasure to help!, Excited to help!, Always happy to help!, So happy to help!]
- place: opening
  when: [cheerful, speaks_first]
  phrases: [Hope you're having a great day!, Hope your day is going great!, I hope you're having a wonderful day!,
    I hope you're having a lovely day!]
- place: opening
  when: [cheerful, chatted]
  phrases: [Happy to help!, Glad to help!, I'm happy to help!, Always glad to help!]
- place: opening
  when: [cheerful, answered]
  phrases: [Good to know!, Thanks for letting me know!, Thank you for telling me!]
- place: opening
  when: [cheerful, answered, good_news]
  phrases: [Great!, Perfect!, Excellent!, Awesome!, Glad to hear it!, "Perfect, thank you!", "Wonderful, thank you!",
    "Excellent, thank you!"]
- place: opening
  when: [thanked]
  phrases: [You're welcome., You're very welcome., You're most welcome.]
- place: opening
  when: [thanked, cheerful]
  phrases: [My pleasure!, It's my pleasure!, Happy to help!, Glad to help!, You're so welcome!, So glad to help!]
- place: opening
  when: [complained]
  phrases: [Sorry about that., Sorry to hear that., I'm sorry to hear that., I'm so sorry to hear that., I hear you.,
    I understand your frustration., That sounds frustrating., I'm sorry for the trouble., I apologize for the trouble.,
    I'm very sorry for the trouble., I'm sorry for the frustration., I apologize for the inconvenience.,
    I'm truly sorry for the trouble.]

- place: request
  phrases: [Please _., Kindly _., We kindly ask that you _., I would appreciate it if you could _.,
    I would be grateful if you could _., I'd be grateful if you could _., We would be grateful if you could _.,
    "If you would, please _."]
- place: request
  when: [may_ask]
  phrases: ["Could you _?", "Could you please _?", "Would you please _?", "Would you kindly _?", "Could you kindly _?",
    "Would you be so kind as to _?", "May I ask you to _?", "Could I ask you to _?"]
- place: request
  when: [cheerful]
  phrases: [Go ahead and _!, Be sure to _!]
- place: prohibition
  phrases: [Please _., Kindly _.]
- place: question
  phrases: ["May I ask, _?", "If I may ask, _?", "May I please ask, _?", "Could you tell me, _?",
    "Could you please tell me, _?", "Could you kindly tell me, _?", "Would you kindly tell me, _?",
    "Could you please let me know, _?", "Would you kindly let me know, _?", "Just to check, _?"]
- place: question
  when: [cheerful]
  phrases: ["Quick question: _?", "I'd love to know, _?", "I'd be glad to know, _?"]
- place: statement
  when: [not_good_news]
  phrases: [Please note that _., Kindly note that _.]
- place: statement
  phrases: ["Just so you know, _.", "Just to let you know, _.", I would like to let you know that _.,
    I wanted to let you know that _.]
- place: statement
  when: [bad_news]
  phrases: ["Unfortunately, _.", I'm afraid _., "Sorry, but _.", "I'm sorry, but _.", "I'm very sorry, but _.",
    I'm sorry to say that _., I'm very sorry to say that _., I'm sorry to let you know that _., I regret to say that _.,
    I'm sorry to tell you that _.]
- place: statement
  when: [good_news, cheerful]
  phrases: [_!, "Good news: _!", "Great news: _!", I'm happy to say that _!, I'm delighted to say that _!,
    I'm pleased to say that _!, I'm glad to say that _!, I'm happy to tell you that _!]

- place: closing
  when: [ends_in_request]
  phrases: [Thank you., Many thanks., I appreciate it., Thank you for your time.]
- place: closing
  when: [ends_in_request, cheerful]
  phrases: [Thank you!, Thanks!, Thanks so much!, Thank you so much!, Many thanks!,]
- place: closing
  when: [cheerful]
  phrases: [Have a great day!, Have a wonderful day!, Have an awesome day!, Have a fantastic day!, Have a lovely day!,
    Have a great one!, Best wishes!, All the best!, Wishing you all the best!]
- place: closing
  when: [cheerful, asked]
  phrases: [Happy to help!, Glad to help!]
- place: closing
  when: [asked|speaks_first, not_bad_news, not_good_news, not_complained]
  phrases: [I hope that helps.]
- place: closing
  when: [bad_news]
  phrases: [Thank you for understanding., Thanks for understanding., Thank you for your understanding.,
    We appreciate your understanding.]
- place: closing
  when: [complained, not_bad_news]
  phrases: [I'm glad to help., I'm happy to help.]
- place: closing
  when: [complained]
  phrases: [Thank you for your patience., Thanks for your patience., We appreciate your patience.,
    Thank you for bearing with us.]
