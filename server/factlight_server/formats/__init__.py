"""Pages, Word files, PDFs and sheets as one kind of text: Markdown, with a form feed after each page."""
