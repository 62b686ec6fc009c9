"""What the actions do: ask what is needed, run a job, and put its answer in the document."""
