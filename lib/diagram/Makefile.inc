libcore_la_SOURCES += \
	lib/diagram/data.c \
	lib/diagram/diagram.c \
	lib/diagram/dot.c \
	lib/diagram/figure.c \
	lib/diagram/figure.h \
	lib/diagram/fold.c \
	lib/diagram/label.c \
	lib/diagram/mermaid.c \
	lib/diagram/path.c
