from scanner.rerank.linear import Beam, dot, fit


def test_the_feature_that_the_good_readings_share_wins():
    beams = [Beam([{"bad": 1, f"own {n}": 1}, {"good": 1}, {"half": 1}], [0, 1, 0.5]) for n in range(10)]
    weights = fit(beams, 0.1)
    assert weights["good"] > 0 > max(weights["half"], weights["bad"])
    assert dot(weights, {"good": 2, "new": 5}) == 2 * weights["good"]


def test_beams_that_teach_nothing_leave_the_prior():
    assert fit([Beam([{"a": 1}, {"b": 1}], [0, 0]), Beam([], [])], 1, {"parser": 1}) == {"parser": 1}
