from soak import soak


def test_a_few_seconds_of_random_use(ravine):
    assert soak(ravine.path, ravine.folder, seconds=4, seed=1) > 0
