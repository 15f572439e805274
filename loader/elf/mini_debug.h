/*
 * .gnu_debugdata, in which Fedora and Android keep the symbols that stripping removes: an ELF file, compressed by xz
 * (GDB's manual, "MiniDebugInfo").
 */
#pragma once

#include "loader/image/image.h"

/* Fills in `mini_elf` if the image has the section. False if that is damaged. */
bool image_unpack_mini_debug(struct image *image);
