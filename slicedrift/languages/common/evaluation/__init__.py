"""Works out the values in the small form, without running anything. What it cannot work out is `Opaque`."""
