// Makes text safe inside a report. Names and messages come from shaders and compilers.
#pragma once

#include <string>
#include <string_view>

namespace passdiff::fuzz {

// For HTML and XML, between tags or in a quoted attribute. What XML forbids, and bytes that are not
// UTF-8, become replacement characters.
std::string EscapeXml(std::string_view text);

// For one line of Markdown, also in a table.
std::string EscapeMarkdown(std::string_view text);

// A Markdown code block that the text cannot close.
std::string FenceMarkdown(std::string_view text);

}  // namespace passdiff::fuzz
