// cmake/linking.cmake says what this stands in for.
extern "C" void proglintSkipDescriptors(void* /*runner*/, const void* /*table*/) {}
