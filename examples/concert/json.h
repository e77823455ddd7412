// As much of JSON as the contest's files need.
#pragma once

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

struct Json {
  std::string_view key;
  double number = NAN;
  std::vector<Json> items;
  bool is_null = true;

  // A missing member is null: it is no number, and has no items.
  const Json &operator[](std::string_view name) const {
    static const Json missing;
    for (auto item = items.rbegin(); item != items.rend(); item++) {
      if (item->key == name) return *item;
    }
    return missing;
  }

  // Reads one value, and moves text past it. After a fault, text is at its place.
  bool read(const char *&text, int depth = 0) {
    std::string_view ignored;
    is_null = skip(text, "null");
    if (is_null) return true;
    const bool is_list = skip(text, "[");
    if (!is_list && !skip(text, "{")) return read_number(text) || read_string(text, ignored) || skip(text, "true") || skip(text, "false");
    const char *close = is_list ? "]" : "}";
    if (skip(text, close)) return true;
    do {
      Json &item = items.emplace_back();
      if (depth > 100 || !(is_list || (read_string(text, item.key) && skip(text, ":"))) || !item.read(text, depth + 1)) return false;
    } while (skip(text, ","));
    return skip(text, close);
  }

  static bool skip(const char *&text, std::string_view word) {
    while (*text == ' ' || *text == '\n' || *text == '\t') text++;
    if (strncmp(text, word.data(), word.size()) != 0) return false;
    text += word.size();
    return true;
  }

  static bool read_string(const char *&text, std::string_view &string) {
    if (!skip(text, "\"")) return false;
    const char *first = text;
    while (*text && *text != '"') text += *text == '\\' && text[1] ? 2 : 1;
    string = {first, size_t(text - first)};
    return skip(text, "\"");
  }

  bool read_number(const char *&text) {
    if (*text != '-' && (*text < '0' || *text > '9')) return false;
    const char *first = text;
    number = strtod(first, const_cast<char **>(&text));
    return text != first && std::isfinite(number);
  }
};
