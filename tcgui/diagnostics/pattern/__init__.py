"""Where the observations lie. Nothing here needs a fit or loads the compiler."""
