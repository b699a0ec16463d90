#include <linux/module.h>

MODULE_DESCRIPTION("${{ values.name }}");
MODULE_LICENSE("GPL");
