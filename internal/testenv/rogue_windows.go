package testenv

// RunIfRogue does nothing, as no test on Windows starts one.
func RunIfRogue() {}
