ifeq ($(origin CC),default)
CC := gcc
endif
BUILD := build/$(shell $(CC) -dumpmachine)-$(shell $(CC) -dumpfullversion)
PLUGIN_HEADERS := $(shell $(CC) -print-file-name=plugin)/include
WARNINGS := -Wall -Wextra
CORE := $(wildcard plugin/*/*.c)
ADAPTER := $(wildcard plugin/gcc/*.cc)
OBJECTS := $(CORE:%.c=$(BUILD)/%.o) $(ADAPTER:%.cc=$(BUILD)/%.o)

loopopt.so: $(OBJECTS)
	$(CXX) -shared -o $@ $^ -lisl

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c17 -O2 -g -fPIC -fvisibility=hidden $(WARNINGS) -Iinclude -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.cc
	@mkdir -p $(@D)
	$(CXX) -O1 -fPIC -fno-rtti $(WARNINGS) -Iinclude -isystem $(PLUGIN_HEADERS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
