#pragma once

#include "engine/source.h"

namespace mastic {

/// Throws if the source matches the rows of one bookmarked source against those of another, and an
/// earlier run has read either. New rows would miss their partners, and never be read again.
void CheckBookmarkedJoins(Source& source);

}  // namespace mastic
