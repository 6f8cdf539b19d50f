// and, or, not and the rest are keywords.
#pragma once
