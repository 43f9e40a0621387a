# GCC binds all of a plugin's symbols when it loads it, so in the wrong GCC the user would see
# "undefined symbol" and never the version check.  The adapter's references to GCC are therefore
# made weak.  testsuite/entry/test_loading.sh checks that the right GCC defines every one.
OBJCOPY ?= objcopy
NOT_FROM_GCC := lo_* *loopopt* plugin_i* isl_* __* _Zn* _Zd* _ZSt* _ZNS* _ZNKS*

OBJECTS := $(OBJECTS:$(BUILD)/plugin/gcc/%.o=$(BUILD)/plugin/gcc/%.weak.o)

$(ADAPTER:%.cc=$(BUILD)/%.weak.o): %.weak.o: %.o
	@$(OBJCOPY) --wildcard $(NOT_FROM_GCC:%=-W '!%') -W '*' $< $@

-include $(ADAPTER:%.cc=$(BUILD)/%.d)
