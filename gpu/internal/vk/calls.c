#include "vk.h"

struct Calls farfieldVulkan;
