"""The compiled code behind `spatial`, for searoom's own kernels to call. It checks no input."""
