#pragma once

#define SIM_VERSION "0.1.0"
