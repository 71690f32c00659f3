from hatsim.util.english import counted, listed


def test_only_one_takes_the_singular():
    assert counted(1, "point") == "1 point"
    assert counted(-1, "point") == "-1 point"
    assert counted(0, "point") == "0 points"
    assert counted(2000, "point") == "2,000 points"
    assert counted(1.5, "second") == "1.5 seconds"
    assert counted(1, "pass", "passes") == "1 pass"
    assert counted(3, "pass", "passes") == "3 passes"


def test_a_list_has_one_conjunction():
    assert listed([]) == ""
    assert listed(["A"]) == "A"
    assert listed(["A", "B"]) == "A and B"
    assert listed("ABC") == "A, B and C"
    assert listed([1, 2, 3], "or") == "1, 2 or 3"
