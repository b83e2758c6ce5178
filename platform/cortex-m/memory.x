/* The board has 4 MiB of RAM. The firmware is given only this much, for everything. */
RAM_BYTES = 608K;
STACK_BYTES = 56K;

MEMORY
{
  FLASH     (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  /* Lowest, so that an overflow faults before it can reach any data. */
  STACK     (rw) : ORIGIN = 0x20000000, LENGTH = STACK_BYTES
  RAM       (rw) : ORIGIN = 0x20000000 + STACK_BYTES, LENGTH = RAM_BYTES - STACK_BYTES
  /* These stand in for a memory-mapped flash chip. The cartridge is written there apart from the program. */
  CARTRIDGE (r)  : ORIGIN = 0x21000000, LENGTH = 7M
  SAVES     (r)  : ORIGIN = 0x21700000, LENGTH = 1M
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);

/* Boot reserves from all that the statics leave. */
_heap_end = ORIGIN(RAM) + LENGTH(RAM);

_cartridge_start = ORIGIN(CARTRIDGE);
_cartridge_end = ORIGIN(CARTRIDGE) + LENGTH(CARTRIDGE);
_saves_start = ORIGIN(SAVES);
_saves_end = ORIGIN(SAVES) + LENGTH(SAVES);

ASSERT(LENGTH(STACK) + LENGTH(RAM) <= 1M, "the firmware may use at most 1 MiB of RAM");
