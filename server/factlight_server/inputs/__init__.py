"""What is checked: the subject, and the files, pictures and videos that it comes from."""
