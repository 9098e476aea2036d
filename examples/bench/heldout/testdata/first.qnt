/// A flat file system with hard links, and descriptors that buffer what they append.
module first {
  type Handle = { inode: int, buffer: List[int] }

  pure val NAMES = Set("a", "b", "c")
  pure val DESCRIPTORS = Set(3, 4)
  pure val BUFFER = 3

  var names: str -> int
  var inodes: int -> List[int]
  var handles: int -> Handle
  var created: int

  pure def without(m: a -> b, key: a): a -> b = m.keys().exclude(Set(key)).mapBy(k => m.get(k))

  def isFile(name: str): bool = names.keys().contains(name)
  def isOpen(fd: int): bool = handles.keys().contains(fd)
  def flushed(h: Handle): int -> List[int] = inodes.setBy(h.inode, bytes => bytes.concat(h.buffer))

  /// An inode lives for as long as it has a name or a descriptor.
  action become(dir: str -> int, data: int -> List[int], fds: int -> Handle): bool = all {
    names' = dir,
    handles' = fds,
    inodes' = dir.keys().map(n => dir.get(n)).union(fds.keys().map(fd => fds.get(fd).inode)).mapBy(i => data.get(i)),
    created' = created,
  }

  action init = all { names' = Map(), inodes' = Map(), handles' = Map(), created' = 0 }

  action create(name: str): bool = all {
    not(isFile(name)),
    created' = created + 1,
    names' = names.put(name, created + 1),
    inodes' = inodes.put(created + 1, []),
    handles' = handles,
  }

  action link(name: str, target: str): bool = all {
    isFile(name) and not(isFile(target)),
    become(names.put(target, names.get(name)), inodes, handles),
  }

  action unlink(name: str): bool = all { isFile(name), become(names.without(name), inodes, handles) }

  /// As in POSIX, nothing happens if both names are of one file.
  action rename(name: str, target: str): bool = all {
    isFile(name) and name != target,
    val same = isFile(target) and names.get(target) == names.get(name)
    become(if (same) names else names.without(name).put(target, names.get(name)), inodes, handles),
  }

  action open(fd: int, name: str): bool = all {
    isFile(name) and not(isOpen(fd)),
    become(names, inodes, handles.put(fd, { inode: names.get(name), buffer: [] })),
  }

  action write(fd: int, byte: int): bool = all {
    isOpen(fd),
    val h = { ...handles.get(fd), buffer: handles.get(fd).buffer.append(byte) }
    if (h.buffer.length() < BUFFER) become(names, inodes, handles.set(fd, h))
    else become(names, flushed(h), handles.set(fd, { ...h, buffer: [] })),
  }

  action sync(fd: int): bool = all {
    isOpen(fd),
    become(names, flushed(handles.get(fd)), handles.setBy(fd, h => { ...h, buffer: [] })),
  }

  action close(fd: int): bool = all { isOpen(fd), become(names, flushed(handles.get(fd)), handles.without(fd)) }

  action crash = become(names, inodes, Map())

  action step = {
    nondet name = NAMES.oneOf()
    nondet target = NAMES.oneOf()
    nondet fd = DESCRIPTORS.oneOf()
    nondet byte = 0.to(255).oneOf()
    any {
      create(name), link(name, target), unlink(name), rename(name, target),
      open(fd, name), write(fd, byte), sync(fd), close(fd), crash,
    }
  }
}
