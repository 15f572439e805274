# workload.rb FILE: what a Rake task does. It indexes a manual, and writes the index as YAML, JSON, CSV and HTML.

require "csv"
require "digest"
require "erb"
require "json"
require "optparse"
require "set"
require "strscan"
require "yaml"

Entry = Struct.new(:word, :count, :followers, keyword_init: true)

PAGE = ERB.new(<<~HTML, trim_mode: "-")
  <table>
  <% entries.each do |entry| -%>
    <tr><td><%= ERB::Util.h(entry.word.capitalize) %><td><%= format("%5d", entry.count) %>
        <td><%= entry.followers.join(", ") %>
  <% end -%>
  </table>
HTML

def each_word(html)
  return to_enum(:each_word, html) unless block_given?

  scanner = StringScanner.new(html)
  until scanner.eos?
    next if scanner.skip(/<[^>]*>|[^<A-Za-z]+|</)

    yield scanner.scan(/[A-Za-z]+/).downcase
  end
end

def index(words)
  followers = Hash.new { |table, word| table[word] = Set.new }
  words.each_cons(2) { |word, following| followers[word] << following }
  words.tally.sort_by { |word, count| [-count, word] }.map do |word, count|
    Entry.new(word: word, count: count, followers: followers[word].min(3))
  end
end

size = 300_000
OptionParser.new { |parser| parser.on("--size BYTES", Integer) { |bytes| size = bytes } }.parse!
entries = index(each_word(File.binread(ARGV.fetch(0), size).force_encoding("UTF-8").scrub).to_a)
rows = entries.map { |entry| entry.to_h.transform_keys(&:to_s) }

documents = {
  yaml: YAML.dump(rows.first(300)),
  json: JSON.pretty_generate(rows),
  csv: CSV.generate { |csv| entries.each { |entry| csv << entry.to_a.flatten } },
  html: PAGE.result_with_hash(entries: entries)
}
raise "YAML differs" unless YAML.safe_load(documents[:yaml]) == rows.first(300)
raise "JSON differs" unless JSON.parse(documents[:json]) == rows
raise "CSV differs" unless CSV.parse(documents[:csv]).map(&:first) == entries.map(&:word)

documents.each { |name, text| puts "#{name} #{text.size} #{Digest::SHA256.hexdigest(text)}" }
