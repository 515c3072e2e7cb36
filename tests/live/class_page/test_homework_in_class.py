from descentlab.lessons.files import pack
from tests.live.questions import QUESTIONS


def test_the_board_follows_a_marked_lesson_on_each_students_own_data(room, make_lesson):
    lesson = make_lesson(question=QUESTIONS, own_data=True, marked=True)
    student, teacher = room.join("Student 1"), room.teacher
    room.send(f"/lessons?shared={pack(lesson)}")
    student.set("own-data", "s1")
    student.press("B) That")
    student.press("A) Up")
    room.attempt(student, 0.5)
    teacher.press("Reveal")
    assert [teacher.nodes[f"bar-{n}"]["label"] for n in (1, 2)] == ["0", "1"]
    assert "answer" not in teacher.nodes and teacher.nodes["across"]["value"] == "learning_rate"
    teacher.press("Show the best run")
    (shown,) = teacher.lab.screen.lineup().experiments
    assert shown == lesson.for_student("s1").experiment.replace(learning_rate=0.5)
    teacher.press("Back to the board")
    room.manage("class-csv")
    assert "Student 1,Rates,B,,1," in teacher.downloads[f"class-{room.code}.csv"]
