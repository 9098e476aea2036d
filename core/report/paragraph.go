package report

// Paragraph indents a text that comes from elsewhere, bounds it and makes it plain.
func Paragraph(text string) string { return paragraph(text) }
