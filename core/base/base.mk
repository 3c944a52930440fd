LIB_LIBS += -llzma -lzstd
