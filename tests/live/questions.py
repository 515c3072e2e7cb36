"""Two questions for a homework lesson."""

QUESTIONS = [
    {"text": "First?", "choices": ["This", "That"], "answer": 2},
    {"text": "Second?", "choices": ["Up", "Down", "Level"], "answer": 3},
]
