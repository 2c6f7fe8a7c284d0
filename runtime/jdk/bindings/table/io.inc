// What the natives of files, channels and compression use.

// runtime/sandbox lies below the table, and throws this one by its public name.
GW_THROWABLE(IOException, "java/io/IOException")
GW_THROWABLE(FileNotFoundException, "java/io/FileNotFoundException")
GW_THROWABLE(SyncFailedException, "java/io/SyncFailedException")

GW_CLASS(File, "java/io/File")
GW_FIELD(File, Path, "path", "Ljava/lang/String;")

GW_CLASS(FileDescriptor, "java/io/FileDescriptor")
GW_FIELD(FileDescriptor, Number, "fd", "I")
GW_FIELD(FileDescriptor, Append, "append", "Z")
GW_CLASS(FileInputStream, "java/io/FileInputStream")
GW_FIELD(FileInputStream, Descriptor, "fd", "Ljava/io/FileDescriptor;")
GW_CLASS(FileOutputStream, "java/io/FileOutputStream")
GW_FIELD(FileOutputStream, Descriptor, "fd", "Ljava/io/FileDescriptor;")
GW_CLASS(RandomAccessFile, "java/io/RandomAccessFile")
GW_FIELD(RandomAccessFile, Descriptor, "fd", "Ljava/io/FileDescriptor;")

GW_VIRTUAL_METHOD(ByteBuffer, AsReadOnly, "asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;")
GW_CLASS(DirectByteBuffer, "java/nio/DirectByteBuffer")

GW_CLASS(FileChannelImpl, "sun/nio/ch/FileChannelImpl")
GW_FIELD(FileChannelImpl, Descriptor, "fd", "Ljava/io/FileDescriptor;")
GW_METHOD(FileChannelImpl, CopyFrom, "transferFromArbitraryChannel",
          "(Ljava/nio/channels/ReadableByteChannel;JJ)J")
GW_CLASS(FileKey, "sun/nio/ch/FileKey")
GW_FIELD(FileKey, Device, "st_dev", "J")
GW_FIELD(FileKey, Inode, "st_ino", "J")

GW_CLASS(UnixException, "sun/nio/fs/UnixException")
GW_CONSTRUCTOR(UnixException, OfErrno, "(I)V")

GW_CLASS(UnixFileAttributes, "sun/nio/fs/UnixFileAttributes")
GW_FIELD(UnixFileAttributes, Mode, "st_mode", "I")
GW_FIELD(UnixFileAttributes, Inode, "st_ino", "J")
GW_FIELD(UnixFileAttributes, Device, "st_dev", "J")
GW_FIELD(UnixFileAttributes, SpecialDevice, "st_rdev", "J")
GW_FIELD(UnixFileAttributes, Links, "st_nlink", "I")
GW_FIELD(UnixFileAttributes, User, "st_uid", "I")
GW_FIELD(UnixFileAttributes, Group, "st_gid", "I")
GW_FIELD(UnixFileAttributes, Size, "st_size", "J")
GW_FIELD(UnixFileAttributes, AccessSeconds, "st_atime_sec", "J")
GW_FIELD(UnixFileAttributes, AccessNanos, "st_atime_nsec", "J")
GW_FIELD(UnixFileAttributes, ModifySeconds, "st_mtime_sec", "J")
GW_FIELD(UnixFileAttributes, ModifyNanos, "st_mtime_nsec", "J")
GW_FIELD(UnixFileAttributes, ChangeSeconds, "st_ctime_sec", "J")
GW_FIELD(UnixFileAttributes, ChangeNanos, "st_ctime_nsec", "J")
GW_FIELD(UnixFileAttributes, BirthSeconds, "st_birthtime_sec", "J")
GW_FIELD(UnixFileAttributes, BirthNanos, "st_birthtime_nsec", "J", kIn25AndSomeUpdatesOf17)
GW_FIELD(UnixFileAttributes, HasBirth, "birthtime_available", "Z", kIn25AndSomeUpdatesOf17)
GW_CLASS(UnixPath, "sun/nio/fs/UnixPath")
GW_METHOD(UnixPath, ForSystemCalls, "getByteArrayForSysCalls", "()[B")

GW_CLASS(UnixFileStoreAttributes, "sun/nio/fs/UnixFileStoreAttributes")
GW_FIELD(UnixFileStoreAttributes, BlockSize, "f_frsize", "J")
GW_FIELD(UnixFileStoreAttributes, Blocks, "f_blocks", "J")
GW_FIELD(UnixFileStoreAttributes, FreeBlocks, "f_bfree", "J")
GW_FIELD(UnixFileStoreAttributes, AvailableBlocks, "f_bavail", "J")
GW_CLASS(UnixMountEntry, "sun/nio/fs/UnixMountEntry")
GW_FIELD(UnixMountEntry, Name, "name", "[B")
GW_FIELD(UnixMountEntry, Folder, "dir", "[B")
GW_FIELD(UnixMountEntry, Type, "fstype", "[B")
GW_FIELD(UnixMountEntry, Options, "opts", "[B")

GW_VIRTUAL_METHOD(Object, ToString, "toString", "()Ljava/lang/String;")
GW_CLASS(LinuxWatchService, "sun/nio/fs/LinuxWatchService")
GW_FIELD(LinuxWatchService, Poller, "poller", "Lsun/nio/fs/LinuxWatchService$Poller;")
GW_CLASS(AbstractPoller, "sun/nio/fs/AbstractPoller")
GW_METHOD(AbstractPoller, Register, "register",
          "(Ljava/nio/file/Path;[Ljava/nio/file/WatchEvent$Kind;"
          "[Ljava/nio/file/WatchEvent$Modifier;)Ljava/nio/file/WatchKey;")

GW_THROWABLE(DataFormatException, "java/util/zip/DataFormatException")
GW_CLASS(Inflater, "java/util/zip/Inflater")
GW_FIELD(Inflater, InputConsumed, "inputConsumed", "I")
GW_FIELD(Inflater, OutputConsumed, "outputConsumed", "I")
