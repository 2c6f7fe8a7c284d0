// The elementary functions as StrictMath defines them: with the results of fdlibm 5.3, bit for bit.
// The ranges, the coefficients and the order of every rounding are therefore that library's
// published method, and no expression here may be regrouped or fused. The C library's functions
// round differently. In OpenJDK 17 all of these but exp lack a Java body, and those of 25 are slow
// in an interpreter.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_MATH_STRICT_MATH_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_MATH_STRICT_MATH_H_

namespace gangway::strict {

double Sin(double x);
double Cos(double x);
double Tan(double x);
double Asin(double x);
double Acos(double x);
double Atan(double x);
double Atan2(double y, double x);
double Exp(double x);
double Expm1(double x);
double Log(double x);
double Log10(double x);
double Log1p(double x);
double Sinh(double x);
double Cosh(double x);
double Tanh(double x);

}  // namespace gangway::strict

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_MATH_STRICT_MATH_H_
