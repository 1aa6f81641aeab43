"""A default survey of many small files, and a very long run."""

import synthetic
from harness import ravine, report


def survey(folder, files):
    for seed in range(files):
        synthetic.linear(folder, 100, 6, seed, name=f"{files}-{seed}.csv")
    done = min(
        (ravine(f"survey {folder}/{files}-*.csv") for _ in range(3)), key=lambda p: p.seconds
    )
    assert done.objects[-1]["summary"]["files"] == files
    return done, f"{done.seconds:.2f} s, {done.megabytes:.0f} MB"


def run(folder):
    few, figure = survey(folder, 300)
    report("Survey of 300 files", figure, "2 s, 100 MB", few.seconds < 2 and few.megabytes < 100)
    many, figure = survey(folder, 3000)
    growth = many.seconds / few.seconds
    report("Survey of 3,000 files", f"{figure}: {growth:.1f} times as long", "linear", growth < 11)
    # Adam bursts, so each of its trials that reaches the target is run again several times.
    adam = ravine(f"optimizer adam; survey {folder}/300-*.csv")
    report("Survey of 300 files under Adam", f"{adam.seconds:.2f} s", "10 s", adam.seconds < 10)
    long = ravine("optimizer adam; step 1e8", synthetic.linear(folder, 100, 6).path)
    figure = f"{long.seconds:.1f} s, {long.megabytes:.0f} MB"
    report("100,000,000 steps", figure, "50 MB", long.megabytes < 50)
