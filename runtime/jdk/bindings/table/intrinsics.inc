// What the C++ replacements of Java methods use (runtime/jdk/intrinsics).

GW_CLASS(Locale, "java/util/Locale")
GW_FIELD(Locale, Base, "baseLocale", "Lsun/util/locale/BaseLocale;")

GW_CLASS(BaseLocale, "sun/util/locale/BaseLocale")
GW_FIELD(BaseLocale, Language, "language", "Ljava/lang/String;")

GW_CLASS(BigInteger, "java/math/BigInteger")
GW_FIELD(BigInteger, Magnitude, "mag", "[I")
GW_FIELD(BigInteger, Signum, "signum", "I")
GW_STATIC_FIELD(BigInteger, Zero, "ZERO", "Ljava/math/BigInteger;")
GW_CONSTRUCTOR(BigInteger, OfMagnitude, "([II)V")

GW_CLASS(MutableBigInteger, "java/math/MutableBigInteger")
GW_FIELD(MutableBigInteger, Words, "value", "[I")
GW_FIELD(MutableBigInteger, Length, "intLen", "I")
GW_FIELD(MutableBigInteger, Offset, "offset", "I")

GW_CLASS(Md5, "sun/security/provider/MD5")
GW_FIELD(Md5, State, "state", "[I")

GW_CLASS(Sha1, "sun/security/provider/SHA")
GW_FIELD(Sha1, State, "state", "[I")

GW_CLASS(Sha256, "sun/security/provider/SHA2")
GW_FIELD(Sha256, State, "state", "[I")

GW_CLASS(Sha512, "sun/security/provider/SHA5")
GW_FIELD(Sha512, State, "state", "[J")

GW_CLASS(AbstractBuilder, "java/lang/AbstractStringBuilder")
GW_FIELD(AbstractBuilder, Value, "value", "[B")
GW_FIELD(AbstractBuilder, Coder, "coder", "B")
GW_FIELD(AbstractBuilder, Count, "count", "I")
GW_FIELD(AbstractBuilder, MayFitLatin1, "maybeLatin1", "Z", kOnlyIn25)

// Each throws the exception that the replaced Java code would have thrown.
GW_STATIC_METHOD(String, ThrowUnmappable, "throwUnmappable", "(I)V")
GW_CLASS(Arrays, "java/util/Arrays")
GW_STATIC_METHOD(Arrays, RangeCheck, "rangeCheck", "(III)V")

GW_FIELD(Buffer, Position, "position", "I")
GW_FIELD(Buffer, Limit, "limit", "I")
GW_FIELD(ByteBuffer, Array, "hb", "[B")
GW_FIELD(ByteBuffer, Offset, "offset", "I")
GW_CLASS(CharBuffer, "java/nio/CharBuffer")
GW_FIELD(CharBuffer, Array, "hb", "[C")
GW_FIELD(CharBuffer, Offset, "offset", "I")
