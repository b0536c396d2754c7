// The base of ufkit.Ufunc: a type written against the C API, so that a call reaches us by vectorcall alone.
#include "calls/call.hpp"
#include "errors.hpp"
#include "types/types.hpp"

#include <structmember.h>

namespace ufkit::python {
namespace {

struct Callable {
  PyObject head;
  vectorcallfunc vectorcall;
  const CoreUfunc* ufunc;
};

/// The C API's convention: null, with an exception set.
template <class Body>
PyObject* guarded(Body body) {
  try {
    return body().release().ptr();
  } catch (...) {
    set_python_error(std::current_exception());
    return nullptr;
  }
}

PyObject* vectorcall(PyObject* self, PyObject* const* values, std::size_t count_and_flag, PyObject* names) {
  const auto count = static_cast<std::size_t>(PyVectorcall_NARGS(count_and_flag));
  Arguments arguments{self, {values, count}, {}, values + count};
  if (names != nullptr)
    arguments.names = {&PyTuple_GET_ITEM(names, 0), static_cast<std::size_t>(PyTuple_GET_SIZE(names))};
  const CoreUfunc& ufunc = *reinterpret_cast<Callable*>(self)->ufunc;
  return guarded([&] {
    nb::object result = try_plain_call(ufunc, arguments);
    return result ? std::move(result) : call(ufunc, arguments);
  });
}

/// The first argument is a `UfuncInfo`, and the rest are the subclass's.
PyObject* create(PyTypeObject* type, PyObject* arguments, PyObject* /*keywords*/) {
  return guarded([&] {
    if (PyTuple_GET_SIZE(arguments) == 0 || !nb::isinstance<CoreUfunc>(PyTuple_GET_ITEM(arguments, 0)))
      throw TypeError("a ufunc comes from a plugin: use ufkit.ufunc, ufkit.load or ufkit.build");
    nb::object self = checked(type->tp_alloc(type, 0));
    auto* callable = reinterpret_cast<Callable*>(self.ptr());
    callable->vectorcall = vectorcall;
    callable->ufunc = new CoreUfunc(nb::cast<const CoreUfunc&>(nb::handle(PyTuple_GET_ITEM(arguments, 0))));
    // Only from Python 3.12 does a subclass inherit this.
    if (type->tp_call == PyVectorcall_Call) type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    return self;
  });
}

void destroy(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  delete reinterpret_cast<Callable*>(self)->ufunc;
  type->tp_free(self);
  Py_DECREF(type);
}

}  // namespace

void add_callable(nb::module_& module) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Callable, vectorcall), READONLY, nullptr}, {}};
  static PyType_Slot slots[] = {{Py_tp_new, reinterpret_cast<void*>(create)},
                                {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                {Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
                                {Py_tp_members, members},
                                {}};
  static PyType_Spec spec{"ufkit._core.Callable", sizeof(Callable), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_VECTORCALL, slots};
  module.attr("Callable") = checked(PyType_FromSpec(&spec));
}

}  // namespace ufkit::python
