"""Studies of people: the file, who plays what, the folder of records, and the report. `web` serves them."""
