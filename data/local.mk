EXTRA_DIST += data/generate.py

dist_pkgdata_DATA = \
	data/bench.csv data/charge.csv data/classes.csv data/compass.csv data/dose.csv \
	data/houses.csv data/outliers.csv data/sensor.csv data/spring.csv

lessonsdir = $(pkgdatadir)/lessons
dist_lessons_DATA = \
	data/lessons/adaptive.rv data/lessons/batches.rv data/lessons/bowl.rv \
	data/lessons/decay.rv data/lessons/demo.rv data/lessons/momentum.rv \
	data/lessons/outliers.rv data/lessons/rate.rv data/lessons/scaling.rv

sensorsdir = $(pkgdatadir)/sensors
dist_sensors_DATA = \
	data/sensors/unit01.csv data/sensors/unit02.csv data/sensors/unit03.csv \
	data/sensors/unit04.csv data/sensors/unit05.csv data/sensors/unit06.csv \
	data/sensors/unit07.csv data/sensors/unit08.csv data/sensors/unit09.csv \
	data/sensors/unit10.csv data/sensors/unit11.csv data/sensors/unit12.csv
