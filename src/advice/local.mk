libravine_a_SOURCES += \
	src/advice/advice.c src/advice/advice.h \
	src/advice/diagnosis.c src/advice/diagnosis.h \
	src/advice/outlook.c src/advice/outlook.h
