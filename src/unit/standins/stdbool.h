// bool, true and false are keywords.
#pragma once

#define _Bool bool
#define __bool_true_false_are_defined 1
