libravine_a_SOURCES += \
	src/advice/advice.c src/advice/advice.h \
	src/advice/diagnosis.c src/advice/diagnosis.h \
	src/advice/level_ground.c src/advice/level_ground.h \
	src/advice/outlook.c src/advice/outlook.h
