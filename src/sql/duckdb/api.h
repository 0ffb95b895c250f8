#pragma once

#include <cstdint>
#include <utility>

// The part of DuckDB's stable C API that we call. The library comes without headers, and is loaded
// on first use, so that jobs without queries do not wait for it.

namespace mastic::duck {

// Handles.
using Config = struct ConfigTag*;
using Database = struct DatabaseTag*;
using Connection = struct ConnectionTag*;
using Statement = struct StatementTag*;
using Chunk = struct ChunkTag*;
using Vector = struct VectorTag*;
using Type = struct TypeTag*;
using Value = struct ValueTag*;
using Function = struct FunctionTag*;
/// Of a bind, an init or a call.
using Info = struct InfoTag*;

/// 0 for success.
using State = int;

enum TypeId {
  kBoolean = 1,
  kTinyint = 2,
  kSmallint = 3,
  kInteger = 4,
  kBigint = 5,
  kFloat = 10,
  kDouble = 11,
  kHugeint = 16,
  kVarchar = 17,
  kBlob = 18,
  kAny = 34
};

/// Only DuckDB looks inside.
struct Result {
  uint64_t reserved[5];  // NOLINT(*-c-arrays)
  void* data;
};

/// Up to 12 bytes lie in it; of a longer text, the first four and a pointer to all.
struct String {
  static constexpr uint32_t kInlineBytes = 12;
  uint32_t size;
  char head[4];  // NOLINT(*-c-arrays)
  const char* pointer;
};

struct ListEntry {
  uint64_t offset;
  uint64_t size;
};

inline constexpr int64_t kChunkRows = 2048;

using Delete = void (*)(void*);

#define MASTIC_DUCKDB_FUNCTIONS(X)                                                          \
  X(const char*, library_version)                                                           \
  X(uint64_t, vector_size)                                                                  \
  X(State, create_config, Config*)                                                          \
  X(State, set_config, Config, const char*, const char*)                                    \
  X(void, destroy_config, Config*)                                                          \
  X(State, open_ext, const char*, Database*, Config, char**)                                \
  X(void, close, Database*)                                                                 \
  X(State, connect, Database, Connection*)                                                  \
  X(void, disconnect, Connection*)                                                          \
  X(void, interrupt, Connection)                                                            \
  X(State, query, Connection, const char*, Result*)                                         \
  X(State, prepare, Connection, const char*, Statement*)                                    \
  X(const char*, prepare_error, Statement)                                                  \
  X(void, destroy_prepare, Statement*)                                                      \
  X(State, execute_prepared_streaming, Statement, Result*)                                  \
  X(const char*, result_error, Result*)                                                     \
  X(void, destroy_result, Result*)                                                          \
  X(Chunk, fetch_chunk, Result)                                                             \
  X(void, destroy_data_chunk, Chunk*)                                                       \
  X(uint64_t, data_chunk_get_size, Chunk)                                                   \
  X(void, data_chunk_set_size, Chunk, uint64_t)                                             \
  X(Vector, data_chunk_get_vector, Chunk, uint64_t)                                         \
  X(void*, vector_get_data, Vector)                                                         \
  X(uint64_t*, vector_get_validity, Vector)                                                 \
  X(void, vector_ensure_validity_writable, Vector)                                          \
  X(void, unsafe_vector_assign_string_element_len, Vector, uint64_t, const char*, uint64_t) \
  X(Vector, list_vector_get_child, Vector)                                                  \
  X(State, list_vector_reserve, Vector, uint64_t)                                           \
  X(State, list_vector_set_size, Vector, uint64_t)                                          \
  X(Vector, struct_vector_get_child, Vector, uint64_t)                                      \
  X(Type, create_logical_type, TypeId)                                                      \
  X(Type, create_list_type, Type)                                                           \
  X(Type, create_struct_type, Type*, const char**, uint64_t)                                \
  X(void, destroy_logical_type, Type*)                                                      \
  X(int64_t, get_int64, Value)                                                              \
  X(void, destroy_value, Value*)                                                            \
  X(Function, create_table_function)                                                        \
  X(void, destroy_table_function, Function*)                                                \
  X(void, table_function_set_name, Function, const char*)                                   \
  X(void, table_function_add_parameter, Function, Type)                                     \
  X(void, table_function_set_bind, Function, void (*)(Info))                                \
  X(void, table_function_set_init, Function, void (*)(Info))                                \
  X(void, table_function_set_local_init, Function, void (*)(Info))                          \
  X(void, table_function_set_function, Function, void (*)(Info, Chunk))                     \
  X(State, register_table_function, Connection, Function)                                   \
  X(Value, bind_get_parameter, Info, uint64_t)                                              \
  X(void, bind_add_result_column, Info, const char*, Type)                                  \
  X(void, bind_set_bind_data, Info, void*, Delete)                                          \
  X(void, bind_set_cardinality, Info, uint64_t, bool)                                       \
  X(void, bind_set_error, Info, const char*)                                                \
  X(void*, init_get_bind_data, Info)                                                        \
  X(void, init_set_init_data, Info, void*, Delete)                                          \
  X(void, init_set_max_threads, Info, uint64_t)                                             \
  X(void*, function_get_init_data, Info)                                                    \
  X(void*, function_get_local_init_data, Info)                                              \
  X(void, function_set_error, Info, const char*)                                            \
  X(Function, create_scalar_function)                                                       \
  X(void, destroy_scalar_function, Function*)                                               \
  X(void, scalar_function_set_name, Function, const char*)                                  \
  X(void, scalar_function_set_varargs, Function, Type)                                      \
  X(void, scalar_function_set_return_type, Function, Type)                                  \
  X(void, scalar_function_set_special_handling, Function)                                   \
  X(void, scalar_function_set_volatile, Function)                                           \
  X(void, scalar_function_set_function, Function, void (*)(Info, Chunk, Vector))            \
  X(void, scalar_function_set_error, Info, const char*)                                     \
  X(State, register_scalar_function, Connection, Function)

/// Each member is the function of that name after "duckdb_".
struct Functions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define MASTIC_DECLARE(Returned, name, ...) Returned (*name)(__VA_ARGS__);
  MASTIC_DUCKDB_FUNCTIONS(MASTIC_DECLARE)
#undef MASTIC_DECLARE
};

/// Throws kIo if the library cannot be loaded.
const Functions& Api();

/// A handle that one of the API's functions destroys.
template <typename Handle, auto kDestroy>
class Owned {
 public:
  explicit Owned(Handle handle = {}) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): the library that made the handle is loaded.
  ~Owned() { (Api().*kDestroy)(&handle_); }

  Handle get() const { return handle_; }
  /// For the function that creates it.
  Handle* out() { return &handle_; }

 private:
  Handle handle_;
};

using OwnedType = Owned<Type, &Functions::destroy_logical_type>;
using OwnedConnection = Owned<Connection, &Functions::disconnect>;

}  // namespace mastic::duck
