"""Questions put to the user. A dialog returns a record and changes nothing itself."""
