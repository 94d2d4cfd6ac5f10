import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evalwidgets as ew
from evalwidgets.core.metrics import METRICS

COUNTS = [[140, 23], [11, 46]]  # TN, FP / FN, TP


@pytest.mark.parametrize("answer", [46 / 57, 0.81, "0,81", "80.7 %", "46/57", " .807 "])
def test_a_right_answer_in_any_usual_form(answer):
    exercise = ew.MetricExercise("recall", COUNTS)
    assert exercise.check(answer) == "Right. Sensitivity = TP / (TP + FN) = 46 / (46 + 11) = 0.807."
    assert (exercise.solved, exercise.attempts) == (True, 1)


@pytest.mark.parametrize(
    ("metric", "answer", "named"),
    [
        ("recall", 46 / 69, "That is precision: you divided by the predicted positives."),
        ("precision", 46 / 57, "That is sensitivity: you divided by the actual positives."),
        ("specificity", 46 / 69, "That is precision: you counted the true positives and divided by the predicted"),
        ("specificity", 140 / 151, "That is NPV: you divided by the predicted negatives."),
        ("specificity", 23 / 163, "That is false positive rate: you counted the false positives."),
        ("accuracy", 34 / 220, "That is error rate: you counted the errors."),
        ("recall", 46, "That is the number of true positives"),
        ("recall", 46 / 220, "You divided the true positives by all the cases."),
        ("recall", 57 / 46, "upside down"),
        ("recall", 46 / 11, "Those are odds"),
        ("recall", 0.05, "No common slip"),
    ],
)
def test_a_wrong_answer_is_named(metric, answer, named):
    exercise = ew.MetricExercise(metric, COUNTS)
    assert named in exercise.check(answer)
    assert not exercise.solved


def test_the_plain_mean_is_not_f1():
    assert "harmonic" in ew.MetricExercise("f1", [[20, 60], [1, 19]]).check((19 / 79 + 19 / 20) / 2)


def test_help_grows_and_the_teacher_can_read_it():
    exercise = ew.MetricExercise("recall", COUNTS)
    replies = [exercise.check(0.67) for _ in range(3)]
    assert [("Hint:" in reply, "0.807" in reply) for reply in replies] == [(False, False), (True, False), (True, True)]
    exercise.check(0.81)
    exercise.check(0.2)
    outcome = exercise.outcome
    assert (outcome["solved"], outcome["attempts"], outcome["saw_solution"]) == (True, 4, True)
    assert len(outcome["mistakes"]) == 3


@pytest.mark.parametrize(
    ("entry", "advice"), [("", "Type a number"), ("1/0", "Type"), ("80.7", "%"), ("0.8", "decimal")]
)
def test_what_is_not_yet_an_answer_costs_no_attempt(entry, advice):
    exercise = ew.MetricExercise("recall", [[140, 23], [11, 47]] if entry == "0.8" else COUNTS)
    assert advice in exercise.check(entry)
    assert exercise.attempts == 0


def test_the_answer_is_not_in_the_page():
    exercise = ew.MetricExercise("recall", COUNTS)
    assert "0.807" not in repr(exercise) + str(exercise.get_state())


def test_a_seed_gives_each_student_their_own_numbers():
    counts = [ew.MetricExercise("recall", seed=seed).counts for seed in ("student 1", " Student 1", "student 2", 7)]
    assert counts[0] == counts[1] != counts[2] != counts[3]


@given(st.integers(0, 10**6))
def test_a_drawn_matrix_never_rewards_the_usual_slip(seed):
    exercise = ew.MetricExercise("specificity", seed=seed)
    (tn, fp), (fn, tp) = exercise.counts
    for wrong in (tp / (tp + fp), tp / (tp + fn), tn / (tn + fn)):
        assert exercise.check(round(wrong, 2)).startswith("Not yet. That is")
    assert exercise.check(round(tn / (tn + fp), 2)).startswith("Right.")
    exercise.close()


@pytest.mark.parametrize("key", METRICS)
def test_every_metric_can_be_set_and_solved(key):
    exercise = ew.MetricExercise(key, COUNTS)
    assert exercise.check(ew.ConfusionMatrix(COUNTS).metric(key)).startswith("Right.")


def test_a_matrix_must_meet_the_goal_with_the_same_classes():
    exercise = ew.MatrixExercise(at_least={"recall": 0.9}, matrix=COUNTS)
    assert "must hold 163 and 57 cases, and hold 163 and 111" in exercise.check([[140, 23], [11, 100]])
    assert "You may be thinking of precision" in exercise.check([[162, 1], [11, 46]])
    assert exercise.check([[140, 23], [5, 52]]).startswith("Right.")


@pytest.mark.parametrize("keep", ["total", None])
@pytest.mark.parametrize("seed", range(3))
def test_the_worked_matrix_really_meets_the_goal(keep, seed):
    exercise = ew.MatrixExercise(at_least={"accuracy": 0.97}, at_most={"recall": 0.4}, keep=keep, seed=seed)
    reply = [exercise.check() for _ in range(3)][-1].replace(",", "")
    tp, fp, fn, tn = map(int, re.search(r"TP (\d+) FP (\d+) FN (\d+) TN (\d+)", reply).groups())
    assert (tp + tn) / (tp + fp + fn + tn) >= 0.97
    assert tp / (tp + fn) <= 0.4
    assert exercise.check([[tn, fp], [fn, tp]]).startswith("Right.")


def test_a_threshold_must_be_the_best_within_its_limit():
    scores = ew.evaluate([0, 0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.9])
    exercise = ew.ThresholdExercise("specificity", at_least={"recall": 1}, result=scores)
    assert "Sensitivity is 0.667, and the goal is sensitivity at least 1" in exercise.check()
    reply = exercise.check(0.2)
    assert "another threshold does better" in reply
    assert "Raise the threshold" in reply
    assert "Take ≥ 0.4." in exercise.check(0.9)
    assert exercise.check(0.35).startswith("Right.")


@pytest.mark.parametrize("seed", range(5))
def test_a_drawn_threshold_exercise_does_not_start_solved(seed):
    assert ew.ThresholdExercise(at_least={"recall": 0.8}, seed=seed).check().startswith("Not yet.")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (ew.MatrixExercise, "goal"),
        (lambda: ew.MatrixExercise(at_least={"recall": 1}, at_most={"recall": 0.5}, matrix=COUNTS), "Relax"),
        (ew.ThresholdExercise, "goal"),
        (
            lambda: ew.ThresholdExercise(
                at_least={"recall": 1, "specificity": 1}, result=ew.evaluate([0, 1, 0], [1, 3, 3])
            ),
            "Relax",
        ),
        (lambda: ew.MetricExercise("precision", [[5, 0], [3, 0]]), "undefined"),
        (lambda: ew.MetricExercise("recall", seed=1.5), "seed"),
    ],
)
def test_an_exercise_that_cannot_be_solved_is_refused(make, cause):
    with pytest.raises(ew.InputError, match=cause):
        make()


def test_the_cheapest_threshold_can_be_the_goal():
    scores = ew.evaluate([0, 0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.9])
    exercise = ew.ThresholdExercise(ew.Costs(fp=1, fn=5), result=scores)
    assert "total cost is 6.000" in exercise.check()
    assert exercise.check(0.4) == "Right. Total cost = 1 × FP + 5 × FN = 1 × 1 + 5 × 0 = 1.000."
