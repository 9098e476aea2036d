// What every derived spec has. The generated part defines these:
//   wishes, rowData, kinds, scripts  lists of lists of numbers
//   places, longest, widest, rounds  numbers

// The type checker wants each variant to fit a declared type, and all fit this one.
type Open[a] = (a)
pure val opened: Open[int] = 0

pure def joined(lists) = lists.foldl([], (whole, list) => whole.concat(list))
pure def listedSet(list) = list.foldl(Set(), (whole, x) => whole.union(Set(x)))
pure def listedMap(list) = list.foldl(Map(), (whole, pair) => whole.put(pair._1, pair._2))

pure def unpack(words, base, perWord) =
  val powers = range(0, perWord).foldl([], (list, i) => list.append(base ^ i))
  words.foldl(([], []), (before, word) => powers.foldl(before, (read, power) => {
    val digit = (word / power) % base
    if (digit == 0) (read._1.append(read._2), []) else (read._1, read._2.append(digit - 1))
  }))._1

// A row maps each place to a wish, and 0 to [tries, whether branches are drawn].
pure val blank = 0.to(places).mapBy(_ => [])
pure val rows = rowData.foldl([], (list, data) => list.append(
  range(0, data.length() / 2).foldl(blank, (row, i) => row.put(data[2 * i], wishes[data[2 * i + 1]]))))

// The wish for an any lists its branches, each as often as it weighs.
pure def branches(wish, count) =
  if (wish == []) 0.to(count - 1) else wish.foldl(Set(), (some, branch) => some.union(Set(branch)))

pure def drawn(row, place, count, luck) =
  val wish = row.get(place)
  if (row.get(0)[1] == 0) branches(wish, count)
  else if (wish == []) Set(luck % count)
  else Set(wish[luck % wish.length()])

// The wish for a value is 1 (exactly), 2 (nearly) or 3 (preferably), and then indexes into a table.
pure def agrees(value, wish, table) = wish == [] or table[wish[1]] == value

pure def narrow(domain, has, wish, table) =
  if (wish == []) domain else {
    val wanted = wish.tail().foldl(Set(), (some, i) => if (has(table[i])) some.union(Set(table[i])) else some)
    if (wish[0] == 3 and wanted.size() == 0) domain else wanted
  }

pure def nearest(narrowed, domain, wish, table, likeness) =
  if (wish == [] or wish[0] != 2 or narrowed.size() > 0) narrowed
  else domain.fold((0, Set()), (best, value) => {
    val score = likeness(value, table[wish[1]])
    if (score < best._1) best else if (score > best._1) (score, Set(value)) else (score, best._2.union(Set(value)))
  })._2

// edges returns the elements of one sort that bugs hide behind, or else the whole domain.
pure def edges(domain, luck, ends, constants, numbers) =
  val sort = luck % 16
  val offset = (luck / 16) % 3 - 1
  val anchors =
    if (sort < 2) Set()
    else if (sort < 5) ends
    else if (sort < 6) roomy(ends).map(n => n + offset * (1 + (luck / 48) % 4))
    else if (sort < 8) roomy(constants).map(n => n + offset)
    else if (sort < 11) numbers
    else if (sort < 14) roomy(numbers).map(n => n + (2 * ((luck / 16) % 2) - 1) * (1 + (luck / 32) % 4 / 3))
    else if (numbers.size() > 12) numbers
    else tuples(roomy(constants.union(numbers)), roomy(numbers)).map(pair => pair._1 - pair._2 + offset)
  val inside = anchors.filter(n => domain.contains(n))
  if (inside.size() == 0) domain else inside

// A position is script * longest + step. A script is [length, root, kind, ...],
// whose last kind repeats, and a kind is [optional, row, ...].
// A search is at a position, or has ended (-1), or has found a move (-2 - (position * widest + move)).
pure def probe(position, attempt) =
  if (position < 0) position
  else if (position / longest >= scripts.length()) -1
  else {
    val script = scripts[position / longest]
    val index = position % longest
    val kind = kinds[script[if (index + 2 < script.length()) index + 2 else script.length() - 1]]
    val root = if (index == 0) script[1] else 0
    val move = if (index >= script[0]) -1 else range(1, kind.length()).foldl(-1, (found, i) =>
      if (found >= 0) found else if (attempt(root, rows[kind[i]])) i - 1 else -1)
    if (move >= 0) -2 - (position * widest + move)
    else if (index < script[0] and kind[0] == 1) position + 1
    else position - index + longest
  }

pure def probes(count, position, attempt) =
  if (position < 0) position else range(0, count).foldl(position, (now, _) => probe(now, attempt))

// seek makes the first move from a position on that the spec allows.
pure def seek(position, attempt) =
  val soon = probes(4, probe(position, attempt), attempt)
  val found = if (soon < 0) soon else range(0, rounds).foldl(soon, (now, _) => probes(64, now, attempt))
  isub(-2, found)

var at: int
val onward = at / widest + 1
// The last script is idle, and leaves the variables without values.
val unfinished = at / widest / longest < scripts.length() - 1
action arrive(found) = all { found >= 0, at' = found }
